<!-- A session on a real bench. The arm stays still until `tdbkt arm enable`. -->
<launch>
  <arg name="camera" default="" description="kinect, webcam, or a photo or video; by default bench.yaml's."/>
  <arg name="robot_ip" default="" description="The UR5e's address; with none, parts are described instead."/>
  <arg name="audio" default="true" description="Play the robot's speech."/>

  <include file="$(dirname)/core.launch.xml">
    <arg name="use_sim_time" value="false"/>
    <arg name="arm" value="$(var robot_ip)"/>
  </include>

  <node pkg="ros_tdbkt" exec="camera" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="config" value="$(var config)" type="str"/>
    <param name="arm" value="$(var robot_ip)" type="str"/>
    <param name="source" value="$(var camera)" type="str"/>
  </node>
</launch>
