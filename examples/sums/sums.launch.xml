<!-- The estimator alone, with this directory's skills. -->
<launch>
  <arg name="namespace" default="" description="Keeps its topics apart from a bench's."/>

  <set_env name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="LOCALHOST"/>

  <node pkg="ros_tdbkt" exec="skill_estimator" namespace="/$(var namespace)" output="screen">
    <param name="config" value="$(dirname)" type="str"/>
  </node>
</launch>
